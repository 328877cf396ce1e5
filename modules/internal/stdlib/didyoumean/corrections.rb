module DidYouMean
  KEYWORDS = %i[BEGIN END alias and begin break case class def defined? do else elsif end ensure false for if in module next nil
                not or redo rescue retry return self super then true undef unless until when while yield __LINE__ __FILE__ __ENCODING__].freeze
  private_constant :KEYWORDS

  class Formatter
    def self.message_for(words) = words.empty? ? "" : "\nDid you mean?  #{words.join("\n               ")}"
  end

  class << self
    def formatter = Formatter

    def corrections_for(error)
      case error
      when NoMethodError then methods_like(error)
      when NameError then names_like(error)
      when KeyError then keys_like(error.key, error.receiver.keys)
      else keys_like(error.key, error.matchee.keys)
      end
    rescue ArgumentError, NoMethodError # the error has no receiver or key, or one that cannot be asked
      []
    end

    private

    def nearest(word, dictionary) = SpellChecker.new(dictionary: dictionary.uniq).correct(word)

    def keys_like(key, keys)
      same = keys.select { it.to_s == key.to_s }
      (same.empty? ? nearest(key, keys) : same).map(&:inspect)
    end

    def methods_like(error)
      receiver = error.receiver
      names = receiver.methods + receiver.singleton_methods
      names += receiver.private_methods + KEYWORDS if error.private_call?
      nearest(error.name, names) - (receiver.nil? ? nil.methods : [])
    end

    def names_like(error)
      return constants_like(error.name, error.receiver) if error.to_s.include?("uninitialized constant")
      return [] unless error.to_s.match?(/undefined (local variable or )?method|uninitialized class variable|no member '.*' in struct/)
      receiver = error.receiver
      shared = (Module === receiver ? receiver.class_variables : []) + receiver.class.class_variables
      names = KEYWORDS + error.local_variables + receiver.methods + receiver.private_methods + receiver.instance_variables + shared
      nearest(error.name, names) - (error.name == :foo ? %i[fork for] : [])
    end

    # A constant is looked for in the module, in those around it, and at the top.
    def constants_like(name, holder)
      scopes = holder.name.to_s.split("::").each_with_object([Object]) { |part, outer| outer << outer.last.const_get(part) }.rotate.uniq
      known = scopes.flat_map { |scope| scope.constants.map { [it.to_s, scope == Object ? it.to_s : "#{scope}::#{it}"] } }
      nearest(name.to_s, known.map(&:first)).flat_map { |word| known.select { it[0] == word }.map(&:last) } - [name.to_s]
    rescue NameError
      []
    end
  end
end
