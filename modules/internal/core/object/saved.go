package object

import "github.com/adjutant/adjutant/internal/runtime/rt"

// What snapshots keep of this package.
func init() {
	rt.Saved[globals]("separators")
	rt.Saved[settings]("process settings")
	rt.Saved[traps]("traps", "handlers")
	rt.Saved[methodObject]("Method")
	rt.Saved[binding]("Binding")
	rt.Saved[document]("PP")
	rt.SavedEnum[tokenKind]("text", "break", "open", "close", "indent")
	rt.Saved[mainRactor]("Ractor")
	rt.Saved[finalizers]("finalizers")
	rt.Saved[layout]("record layout")
	rt.Saved[thread]("Thread", "live", "joiners", "start", "held")
	rt.Saved[threadDefaults]("thread settings")
	rt.Saved[queue]("Queue", "takers", "givers")
	rt.Saved[lock]("Mutex", "waiters")
	rt.Saved[condition]("ConditionVariable", "waiters")
	rt.Saved[fiber]("Fiber", "suspend", "killed")

	rt.SavedFunc("members of a record class", recordClassMembers)
	rt.SavedFunc("Struct.keyword_init?", structKeywordInit)
	rt.SavedFunc("Struct.inspect", keywordStructInspect)
	rt.SavedFunc("Data.new", dataNew)
	rt.SavedFunc("method that is missing", sendMissing)
	rt.SavedFunc("Method#to_proc", callHeldMethod)
	rt.SavedFunc("Proc#>>", callComposed)
	rt.SavedFunc("finalizers of an object", runFinalizers)
	rt.SavedFunc("Proc#curry", callCurried)
}
