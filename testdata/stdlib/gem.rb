def try
  p yield
rescue StandardError, NotImplementedError => e
  puts "#{e.class}: #{e.message}"
end

versions = ["1.10", "1.9.0", "1.9", "1.0.0-rc.1", "1.0.a.0.1.0", "1.0.b1", " 2 ", "", "0.0.a", "01.002", "1.99999999999999999999.1"].map { Gem::Version.new(_1) }
versions.each { |v| p [v, v.segments, v.canonical_segments, v.bump, v.release, v.prerelease?, v.approximate_recommendation] }
versions.each { |a| puts versions.map { |b| a <=> b }.join(" ") }
["v1", "1..2", "1.", "1a", "1-", "1.2+3"].each { |text| try { Gem::Version.new(text) } }
p versions[0] > "1.2", versions[0] <=> "x", versions[0] <=> 1, versions[1] == versions[2], versions[1].eql?(versions[2]), Gem::Version.correct?("1.x"), Gem::Version.create(nil)
[["~> 1.9"], ["~> 1.9.0"], [">1", "<= 1.9"], ["1.9"], [["!= 2", nil]], [], ["~> 1.0.a"]].each do |list|
  r = Gem::Requirement.new(*list)
  p [r.to_s, r.requirements, r.none?, r.exact?, r.specific?, r.prerelease?, versions.select { r.satisfied_by?(_1) }.map(&:to_s)]
end
try { Gem::Requirement.new("=> 1") }
try { Gem::Requirement.default.satisfied_by?("1") }
p Gem::Requirement.new(">= 1.0", "< 2") == Gem::Requirement.new("< 2", ">= 1")
p RbConfig::CONFIG["host_os"].class
p Gem.ruby_version == Gem::Version.new(RUBY_VERSION), Gem.win_platform? == RUBY_PLATFORM.match?(/windows|mingw/)

dependency = Gem::Dependency.new("a", "~> 1.2", :development)
p dependency, dependency.to_s, %w[1.3 2.0 1.4.rc1].map { dependency.match?("a", it) }, dependency.merge(Gem::Dependency.new("a", "< 1.5")).to_s
p Gem::Requirement.parse(">= 1"), "1.2-b".match?(/\A#{Gem::Version::VERSION_PATTERN}\z/)
