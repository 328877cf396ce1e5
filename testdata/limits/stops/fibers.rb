kept = []
loop { kept << Fiber.new { Fiber.yield }.tap(&:resume) }
