def nest = Enumerator.new { |out| out << nest.next }
nest.next
