kept = []
loop { kept << Regexp.new("(?:a#{kept.size}|[[:alpha:]]x){200}").tap { it.match?("a") } }
