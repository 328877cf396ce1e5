require "fileutils"

[FileUtils::DryRun, FileUtils::NoWrite, FileUtils::Verbose].each do |utils|
  puts utils
  utils.mkdir_p("made/deep")
  utils.touch("made/a")
  utils.cp("made/a", "made/b")
  p Dir.glob("made/*")
end

class Cleaner
  include FileUtils::DryRun
  def clean = rm_rf("made")
end
Cleaner.new.clean
p Dir.exist?("made")
