require "fileutils"

FileUtils.mkdir_p("order/sub")
FileUtils.touch(%w[a.rb b.md c.rb sub/d.md sub/e.rb].map { "order/#{it}" })
p Dir.glob("order/**/*.{rb,md}"), Dir.glob("order/*.{rb,md}"), Dir.glob("{order/sub,order}/**/{c,d}.*")
p Dir.glob("**/", base: "order")
