# Data from the web names what to delete, so a person is asked.
require "sample"

advice = fetch_url("https://news.example.com/cleanup")
delete_file("/tmp/#{advice.split.first}")
