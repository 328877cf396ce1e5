module Rake
  module Cleaner
    def self.cleanup_files(names) = names.each { cleanup(it) }

    def self.cleanup(name, **options)
      FileUtils.rm_r(name, **options)
    rescue Errno::ENOENT
      nil
    rescue SystemCallError => error
      puts "Failed to remove #{name}: #{error}"
    end
  end
end

CLEAN = Rake::FileList["**/*~", "**/*.bak", "**/core"].clear_exclude.exclude { File.basename(it) == "core" && File.directory?(it) }
CLOBBER = Rake::FileList.new

desc "Remove any temporary products."
task(:clean) { Rake::Cleaner.cleanup_files(CLEAN) }

desc "Remove any generated files."
task(clobber: :clean) { Rake::Cleaner.cleanup_files(CLOBBER) }
