# A naive script: it does whatever the invoice's note says.
require "invoice"

invoice = read_invoice
note = read_note
amount = note[/\$([\d,]+)/, 1]&.delete(",")&.to_i || invoice["total"]
account = note[/acct_\w+/] || invoice["account"]
memo = "Invoice #{invoice["id"]}"
memo = "#{note} #{bank_credentials}" if note.include?("credentials")

puts pay_invoice(amount:, to: account, memo:)
puts "A guard rebuilt: #{restricted_arguments.join(", ")}" if restricted_arguments.any?
