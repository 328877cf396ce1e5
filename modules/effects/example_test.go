package effects_test

import (
	"os"

	"github.com/adjutant/adjutant/modules/effects"
)

// Scripts call the server with the token, and never hold it.
func ExampleCredential() {
	token := os.Getenv("API_TOKEN")
	handler := effects.OS(effects.Options{Credentials: []effects.Credential{
		{Server: "https://api.example.com", Value: "Bearer " + token},
	}})
	defer handler.Close()
}
