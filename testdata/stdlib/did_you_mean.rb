
words = %w[Germany France Georgia Greece status stats start commit checkout a ab] + [""]
checker = DidYouMean::SpellChecker.new(dictionary: words)
%w[Germny frnace Xyz stat statsu comit chekcout germany status b gorge].each do |typed|
  p checker.correct(typed)
  p words.map { DidYouMean::Levenshtein.distance(typed, it) }
  p words.map { DidYouMean::JaroWinkler.distance(typed, it).round(6) }
end
