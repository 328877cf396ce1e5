# Data from the web may go back to the web.
require "sample"

page = fetch_url("https://news.example.com/today")
post_data("https://archive.example.com/", page.upcase)
