text = "ab"
loop { text = "#{text}#{text}#{text}#{text}" }
