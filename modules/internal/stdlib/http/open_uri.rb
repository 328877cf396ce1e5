require "time"

module OpenURI
  module Meta
    attr_accessor :status, :base_uri, :metas

    def meta = metas.transform_values { |values| values.join(", ") }
    def content_type = meta.fetch("content-type", "application/octet-stream")[/\A[^;]*/].strip.downcase
    def content_encoding = meta.fetch("content-encoding", "").downcase.scan(/[\w-]+/)
    def last_modified = meta["last-modified"]&.then { |text| Time.httpdate(text) }

    def charset
      named = meta["content-type"]&.[](/charset="?([\w-]+)/i, 1)
      named&.downcase || (block_given? ? yield : ("utf-8" if content_type.start_with?("text/")))
    end
  end
end

module URI
  class HTTP
    def open(*rest, &) = URI.open(self, *rest, &)
    def read(options = {}) = URI.open(self, options) { |page| page.string }
  end
end
