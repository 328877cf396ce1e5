// Package longscript makes the program that the walker's speed is measured on.
package longscript

import (
	"fmt"
	"strings"
)

// reportClass is ten lines that define a class and use it.
const reportClass = `class Report%[1]d
  attr_reader :rows
  def initialize(rows) = @rows = rows.select { |row| row[:n] > %[1]d }
  def totals = rows.group_by { |row| row[:kind] }.map { |kind, list| [kind, list.sum { |row| row[:n] }] }
  def to_s = "report of #{rows.size}"
  def save(path) = File.write(path, totals.join(","))
end
report%[1]d = Report%[1]d.new([{ kind: "a", n: 1 }, { kind: "b", n: %[1]d }])
show("totals %[1]d", report%[1]d.totals)
report%[1]d.save("out/%[1]d.txt") if report%[1]d.rows.any?
`

// Of gives a program of so many classes, with about ten lines for each.
func Of(classes int) string {
	var source strings.Builder
	source.WriteString(`def show(label, rows) = rows.each { |row| puts "#{label}: #{row}" }` + "\n")
	for i := range classes {
		fmt.Fprintf(&source, reportClass, i)
	}
	return source.String()
}
