require "csv"

def try
  p yield
rescue StandardError, ScriptError => e
  puts "#{e.class}: #{e.message}"
end

texts = ["#x\na\n#y\n#z\nb\n\nc\n#e\n", "#x\n\"a\"\n#y\nb\n", "#x\n\"a\nq\"\n#y\n#z\nb\n\n#k\nc\n", "#x\na\"q\n#y\n#z\nb\n",
         "#x\n\"a,q\"\n#y\n#z\nb\n#k\n\"c\n", "#x\na\rq\n#y\nb\n", "#x\n\"a\"\"\"\n#y\nb\n"]
[{}, { strip: true }, { liberal_parsing: true }, { col_sep: "::" }, { skip_blanks: true, strip: true }, { headers: true }].each do |options|
  numbers = texts.map do |text|
    csv, seen = CSV.new(text, skip_lines: /^#/, **options), []
    8.times do
      row = csv.shift
      seen << csv.lineno
      break unless row
    rescue CSV::MalformedCSVError => e
      seen << "error #{e.lineno}"
    end
    seen
  end
  p options, numbers
end
p CSV.parse("#x\na\n", skip_lines: "#", strip: true, converters: ->(_, info) { info.line })

csv = CSV.new("a\nb\nc\n")
try { [csv.pos, csv.shift, csv.tell, csv.closed?, csv.path, csv.sync, csv.fileno, csv.pid, csv.binmode?, csv.string, csv.to_io.class] }
try { csv.stat }
try { [csv.close_write, csv.close_read, csv.closed?] }
try { CSV.new("a\nb\nc\n").then { [it.seek(2), it.shift, it.lineno, it.pos, it.rewind, it.shift] } }
try { CSV.new("a\nb\nc\n").then { [it.shift, it.seek(0), it.shift] } }
p(CSV.generate { |out| out << [1]; p out.pos; out.pos = 0; out << [2] })
p(CSV.generate(+"h\n") { |out| p out.pos; out << [1] })
File.write("x.csv", "a\nb\nc\n")
CSV.open("x.csv") { |file| try { [file.pos, file.seek(-4, IO::SEEK_END), file.shift, file.lineno, file.path, file.stat.size] } }
