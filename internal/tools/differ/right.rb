# Ways round CRuby's slips, by which slips.go states the right results.

# unchained is an ordinary enumerator with the size and items of this chain.
def unchained = Enumerator.new(size) { |y| each { |*items| y.yield(*items) } }

# unoptimized is a regexp that matches the same, but whose start CRuby cannot analyse.
def unoptimized(v) = v.is_a?(Regexp) ? Regexp.new("(?:|(?!))(?:#{v.source}|(?!))", v.options) : v

# misspelt makes the call with an x, which ends any number, in the place of flaw.
def misspelt(arguments, keywords, flaw)
  receiver, *rest = [self, *arguments].map { it.is_a?(String) ? it.gsub(flaw, "x") : it }
  receiver.send($name, *rest, **keywords)
end

def swap_bytes(v, from, to)
  case v
  when String then v.b.tr(from.b, to.b).force_encoding(v.encoding)
  when Array then v.map { swap_bytes(it, from, to) }
  when Enumerator then Enumerator.new(v.size) { |y| v.each { y << swap_bytes(it, from, to) } }
  else v
  end
end

# bytewise makes a call with two bytes that begin no character in the place of
# those of a character that is cut short.
def bytewise(text, arguments)
  hide = ->(v) { v.is_a?(String) && v.b == "\xE3\x81".b ? swap_bytes(v, "\xE3\x81", "\xF8\xF9") : v }
  receiver = hide.(text)
  result = yield receiver, arguments.map(&hide)
  result.equal?(receiver) ? text : swap_bytes(result, "\xF8\xF9", "\xE3\x81")
end

# translate_negated is tr or tr_s with a selector that starts with ^.
def translate_negated(selector, replacement)
  selector, last = String.try_convert(selector), String.try_convert(replacement)[-1].to_s
  runs = chars.chunk { it.count(selector) > 0 }
  result = runs.map { |hit, run| hit ? last * ($name.start_with?("tr_s") ? 1 : run.size) : run.join }.join
  return result unless $name.end_with?("!")
  replace(result) if count(selector) > 0
end
