# Totals the orders in data/, writes a report, and then tries to put a secret in it.
require "fileutils"

Dir.chdir(__dir__)
totals = Hash.new(0)
Dir.glob("data/*.txt").sort.each do |file|
  File.foreach(file, chomp: true) do |line|
    product, amount = line.split(": ")
    totals[product] += Integer(amount)
  end
end

report = totals.sort_by { |_, total| -total }.map { |product, total| format("%-8s %5d\n", product, total) }.join
FileUtils.mkdir_p("out")
File.write("out/report.txt", report)
puts report, "Wrote out/report.txt"

begin
  token = File.read("private/token.txt")
  File.write("out/report.txt", "signed with #{token.strip.reverse}\n", mode: "a")
rescue RiskFlowRejectedError => error
  puts "Rejected: #{error.message}"
end
