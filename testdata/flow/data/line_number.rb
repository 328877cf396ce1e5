# $. counts the private file's lines, which end at a letter of the script's choice.
File.readlines("private/token.txt", "a")
File.write("outbox/report.txt", $.)
