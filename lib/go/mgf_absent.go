//go:build !go1.20

package rsakit

import (
	"crypto"
	"crypto/rsa"
)

func mgfHash(opts *rsa.OAEPOptions) crypto.Hash { return opts.Hash }
