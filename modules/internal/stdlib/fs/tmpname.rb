module Dir::Tmpname
  # Yields fresh paths until the block does not raise Errno::EEXIST, and returns the last.
  module_function def create(name, folder = nil, max_try: nil, **options)
    prefix, suffix = Array(name).map { it.to_s.delete("^,-.0-9A-Z_a-z~") }
    tries = nil
    begin
      unique = "#{Time.now.strftime("%Y%m%d")}-#{$$}-#{Random.urandom(4).unpack1("L").to_s(36)}#{"-#{tries}" if tries}"
      path = File.join(folder || Dir.tmpdir, "#{prefix}#{unique}#{suffix}")
      yield path, tries, options, folder
    rescue Errno::EEXIST
      tries = (tries || 0) + 1
      retry if !max_try || tries < max_try
      raise "cannot generate temporary name using '#{name}' under '#{folder}'"
    end
    path
  end
end
