//go:build !go1.24

package rsakit

func fipsEnabled() bool { return false }
