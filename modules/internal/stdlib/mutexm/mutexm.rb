module Mutex_m
  def mu_synchronize(&) = mu_mutex.synchronize(&)
  def mu_lock = mu_mutex.lock
  def mu_unlock = mu_mutex.unlock
  def mu_try_lock = mu_mutex.try_lock
  def mu_locked? = mu_mutex.locked?
  def sleep(timeout = nil) = mu_mutex.sleep(timeout)
  alias synchronize mu_synchronize
  alias lock mu_lock
  alias unlock mu_unlock
  alias try_lock mu_try_lock
  alias locked? mu_locked?

  private

  def mu_mutex = @_mutex ||= Mutex.new
  alias mu_initialize mu_mutex
end
