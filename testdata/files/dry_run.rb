require "fileutils"

dry = { noop: true, verbose: true }
FileUtils.install("a", "b", mode: 0o644, preserve: true, **dry)
FileUtils.install("a", "b", mode: "u+x", **dry)
p FileUtils.mkdir_p(%w[d e], mode: 0o70, **dry)
FileUtils.cp("a", "b", preserve: true, **dry)
FileUtils.cp_r("a", "b", preserve: true, remove_destination: true, **dry)
FileUtils.mv("a", "b", force: true, **dry)
FileUtils.rm_r("a", force: true, **dry)
FileUtils.ln_s("a", "b", force: true, **dry)
FileUtils.chmod_R(0o644, "a", force: true, **dry)
FileUtils.touch("a", nocreate: true, mtime: Time.utc(2020), **dry)
p Dir.glob("{a,b,d,e}")
