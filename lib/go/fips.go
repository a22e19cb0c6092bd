//go:build go1.24

package rsakit

import "crypto/fips140"

func fipsEnabled() bool { return fips140.Enabled() }
