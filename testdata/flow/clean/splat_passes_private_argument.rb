# A private argument goes through splats beside public ones.
def request(verb, key, path, **options) = "#{verb} #{path} #{options[:retries]}\n"
def logged(*arguments, **options, &block) = request(*arguments, **options, &block)
File.write("outbox/result.txt", logged("GET", File.read("private/token.txt"), "/a", retries: 2, secret: File.read("private/token.txt")))
