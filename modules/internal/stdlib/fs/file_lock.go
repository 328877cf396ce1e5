package fs

import (
	"context"
	"encoding/hex"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/disk"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

// The operations of File#flock.
const (
	lockShared = 1 << iota
	lockExclusive
	lockNoWait
	lockRelease
)

// The seconds between tries at a lock start at firstWait and double up to longestWait.
const firstWait, longestWait = 0.002, 0.1

var (
	locks    = profile(risk.Info, risk.Yes, risk.ReadsFiles, risk.WritesFiles)
	symSleep = rt.Intern("sleep")
)

// fileLock waits by sleeping, so other threads run and a timeout is noticed.
func fileLock(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	operation := c.Int(args[0])
	kind := operation &^ lockNoWait
	if kind != lockShared && kind != lockExclusive && kind != lockRelease {
		disk.RaiseCode(c, effect.EINVAL, "", streamOf(c, self).path)
	}
	for wait := firstWait; ; wait = min(2*wait, longestWait) {
		f, isFile := moving(c, self).device.(*file)
		switch {
		case !isFile, f.lost, f.tryLock(c, kind):
			return rt.Int(0)
		case operation&lockNoWait != 0:
			return rt.False
		}
		c.Send(rt.KernelModule.Value(), symSleep, rt.Float(wait))
	}
}

func (f *file) tryLock(c *rt.Call, kind int) bool {
	d, use := disk.Of(c), forWriting
	if f.readable {
		use = forReading
	}
	if kind == lockRelease {
		f.Flush(c)
		d.Check(f.unlock(c.Context(), c.Effects()), "", f.path.Given)
		return true
	}
	if f.lockHolder == "" {
		random := make([]byte, 16)
		d.Check(c.Random(random), "", f.path.Given)
		f.lockHolder = hex.EncodeToString(random)
	}
	op := effect.FileOp{Op: effect.Lock, Path: f.path.Name, Target: f.lockHolder}
	if kind == lockExclusive {
		op.Flags = effect.Exclusive
	}
	var err error
	f.judge(c, use, "", 0, func() { _, err = d.Try(op) })
	f.forget() // the last holder may have changed the file
	f.source(c)
	if effect.CodeOf(err) == effect.EAGAIN {
		return false
	}
	d.Check(err, "", f.path.Given)
	return true
}

func (f *file) unlock(ctx context.Context, handler effect.Handler) error {
	if f.lockHolder == "" {
		return nil
	}
	_, err := handler.File(ctx, effect.FileOp{Op: effect.Unlock, Target: f.lockHolder})
	return err
}
