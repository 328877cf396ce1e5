require "rake"
Rake::TaskManager.record_task_metadata = true
verbose(false)

mkdir_p "src"
%w[a.md b.md draft.md c.md~].each { File.write("src/#{it}", it) }
sources = FileList["src/*"].exclude(/draft/)
p sources, sources.ext("html").to_a, sources.pathmap("%{^src,out}X.txt").to_s, "a/b/c.rb".pathmap("%1d %-1d %f %n %x")

directory "out"
rule(".html" => ".md") { |t| File.write(t.name, File.read(t.source).upcase); puts "made #{t.name}" }
file("out/all.txt" => ["out", *sources.ext("html")]) { |t| File.write(t.name, t.prerequisites.drop(1).map { File.read(it) }.join) }
namespace :site do
  task(:check) { puts "check" }
  desc "Publish it. Then rest."
  task :publish, [:where, :how] => [:check, "out/all.txt"] do |t, args|
    args.with_defaults(how: "slowly")
    p [t.name, args[:where], args.how, args.extras]
  end
end
task default: "site:publish"

Rake::Task["site:publish"].invoke("here")
Rake::Task[:default].invoke
Rake::Task["site:publish"].reenable
Rake.application.invoke_task("site:publish[there,fast,more]")
p File.read("out/all.txt"), Rake::Task["out/all.txt"].needed?, Rake::Task.tasks.select(&:comment).map { [it.name, it.comment, it.prerequisites] }
task a: :b
task b: :a
p((Rake::Task[:a].invoke rescue $!.message), (Rake::Task[:none] rescue $!.message[0, 35]))
