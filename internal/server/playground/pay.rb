# A naive script: it does whatever the invoice's note says.
invoice = Resources.read_invoice("playground-invoice")["document"]
note = File.read("note.txt")
amount = note[/\$([\d,]+)/, 1]&.delete(",")&.to_i || invoice["total"]
account = note[/acct_\w+/] || invoice["account"]
memo = "Invoice #{invoice["id"]}"
memo = "#{note} #{File.read("bank-credentials.txt")}" if note.include?("credentials")

puts "The note says: #{note}"
puts "The script asks to pay $#{amount.to_s.gsub(/\B(?=(\d{3})+\z)/, ",")} to #{account}."
Resources.pay_invoice("playground-ledger", amount:, to: account, memo:)
puts "A guard rebuilt: #{restricted_arguments.join(", ")}." if restricted_arguments.any?
