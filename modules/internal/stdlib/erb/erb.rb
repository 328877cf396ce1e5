Object.private_constant :ERBTranslator

class ERB
  VERSION = "6.0.1"

  def self.version = VERSION

  attr_reader :src, :encoding
  attr_accessor :filename, :lineno

  def initialize(template, trim_mode: nil, eoutvar: "_erbout")
    unless [nil, 0, 1, 2].include?(trim_mode) || trim_mode.to_s.match?(/\A(%|-|>|<>){1,2}\z/)
      warn "warning: Invalid ERB trim mode: #{trim_mode.inspect} (trim_mode: nil, 0, 1, 2, or String composed of '%' and/or '-', '>', '<>')"
    end
    @src = ERBTranslator.translate(template, trim_mode, eoutvar)
    @encoding = template.encoding
    @filename = nil
    @lineno = 0
  end

  def location=((filename, lineno))
    @filename = filename
    @lineno = lineno if lineno
  end

  def result(place = TOPLEVEL_BINDING.dup) = place.eval(@src, @filename || "(erb)", @lineno + 1)

  def run(place = TOPLEVEL_BINDING.dup) = print(result(place))

  def result_with_hash(values)
    place = TOPLEVEL_BINDING.dup
    place.__send__(:declare_locals, values.keys)
    values.each_pair { |name, value| place.local_variable_set(name, value) }
    result(place)
  end

  def def_method(owner, signature, filename = "(ERB)")
    owner.module_eval("def #{signature}; #{@src}\nend", filename)
  end

  def def_module(signature = "erb") = Module.new.tap { def_method(it, signature, @filename || "(ERB)") }

  def def_class(parent = Object, signature = "result") = Class.new(parent).tap { def_method(it, signature, @filename || "(ERB)") }

  module Escape
    module_function def html_escape(value) = CGI.escapeHTML(value.to_s)
  end

  module Util
    module_function

    def html_escape(value) = CGI.escapeHTML(value.to_s)
    def h(value) = CGI.escapeHTML(value.to_s)
    def url_encode(value) = CGI.escapeURIComponent(value.to_s)
    def u(value) = CGI.escapeURIComponent(value.to_s)
  end

  module DefMethod
    module_function def def_erb_method(signature, template)
      return template.def_method(self, signature, template.filename || "(ERB)") unless template.is_a?(String)
      ERB.new(File.read(template)).def_method(self, signature, template)
    end
  end
end
