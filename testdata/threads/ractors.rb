Warning[:experimental] = false
p [1, 2].map { |n| Ractor.new(n, name: "worker") { |x| [x * 2, name, Ractor.main?] } }.map(&:value)

list = [+"a"]
p Ractor.new(list) { it.first << "b" }.value, list

port = Ractor::Port.new
doubler = Ractor.new(port) do |out|
  while (n = Ractor.receive)
    out << n * 2
  end
  :done
end
[1, 2, nil].each { doubler.send(it) }
p port.receive, port.receive, Ractor.select(doubler).last, (doubler.send(3) rescue $!.class)

Ractor[:mine] = 1
p Ractor.new { Ractor[:mine] }.value, Ractor[:mine]
begin
  Ractor.new { Thread.current.report_on_exception = false; raise "inside" }.value
rescue Ractor::RemoteError => e
  p e.message, e.cause
end
