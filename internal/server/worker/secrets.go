package worker

import (
	"context"
	"maps"

	"github.com/joho/godotenv"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/vm/effect"
)

// maxEnvFile is as much of a .env file as a script's own Dotenv reads.
const maxEnvFile = 1 << 20

// bindingsOf returns a policy that grants only the variables which p binds to hosts, or nil if there are none.
func bindingsOf(p *ifc.Policy) (*ifc.Policy, error) {
	secrets := p.Grants().Secrets
	if len(secrets) == 0 {
		return nil, nil
	}
	return ifc.RejectAll().WithGrants(ifc.Grants{Secrets: secrets})
}

// variables returns the keys of the workspace's .env that are bound to hosts. A binding seals
// its variable. Nothing would seal the file's other keys, so they are left out.
func (w *world) variables() map[string]string {
	if w.bindings == nil {
		return nil
	}
	file, err := w.File(context.Background(), effect.FileOp{Op: effect.Read, Path: Workspace + "/.env", Size: maxEnvFile})
	if err != nil || file.Info.Size > maxEnvFile {
		return nil
	}
	keys, err := godotenv.UnmarshalBytes(file.Data)
	if err != nil {
		return nil
	}
	maps.DeleteFunc(keys, func(name, _ string) bool { return !w.bindings.Granted("", ifc.Subject{Kind: ifc.Env, Name: name}) })
	return keys
}
