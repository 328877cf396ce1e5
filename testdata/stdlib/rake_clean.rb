require "rake"
require "rake/clean"
require "rake/testtask"

FileUtils.mkdir_p(%w[src/core out test])
FileUtils.touch(%w[a.o a.c a.c~ b.bak core out/app test/test_a.rb test/b_test.rb])
CLEAN.include("*.o", "absent")
CLOBBER.include("out")
p CLEAN.sort, Rake::Task.tasks, Rake.application.top_level_tasks
Rake::Task[:clobber].invoke
p Dir.glob("**/*").sort - [__FILE__]

p Rake::TestTask.new.then { [it.name, it.libs, it.pattern, it.file_list.to_a] }
p Rake::TestTask.new(unit: :clean) { it.test_files = FileList["test/*_test.rb"] }.file_list.to_a, Rake::Task[:unit]

task(:greet, [:name]) { |_, arguments| puts "hello #{arguments[:name]}" }
Rake.application.init("tool", ["greet[Ann]"])
p Rake.application.name, Rake.application.top_level_tasks
Rake.application.top_level

Rake::FileUtilsExt.verbose(false)
verbose(true) { p Rake.verbose }
p verbose, Rake::FileUtilsExt.verbose_flag
