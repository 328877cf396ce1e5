loop { File.read("/etc/#{"x" * 4_000}") rescue nil }
