// Package rsakit makes crypto/rsa's keys sign, verify and decrypt faster, through rsakit's C
// library.
//
// Wrap a key once, with NewPrivateKey or NewPublicKey, and share the result among goroutines. The
// results and errors are those of crypto/rsa, which does whatever rsakit does not take. Status
// says who did the work.
//
// The environment variable RSAKIT_MODE is "auto", which takes work only on a CPU where rsakit is
// faster, "on" or "off".
package rsakit

import (
	"fmt"
	"os"
	"sync/atomic"
)

// Count is the number of operations that rsakit did, and that it left to crypto/rsa.
type Count struct {
	Taken, Forwarded uint64
}

func (c Count) String() string {
	return fmt.Sprintf("%d taken, %d forwarded", c.Taken, c.Forwarded)
}

// Report is what rsakit has done in this process.
type Report struct {
	Active bool   // Whether it takes any work.
	Reason string // Why or why not, for people.

	Sign, Verify, Decrypt, Generate Count

	NativeKeys int // The keys that hold memory in the C library now.
}

func (r Report) String() string {
	state := "idle"
	if r.Active {
		state = "active"
	}
	return fmt.Sprintf("rsakit is %s, since %s. sign: %v; verify: %v; decrypt: %v; generate: %v",
		state, r.Reason, r.Sign, r.Verify, r.Decrypt, r.Generate)
}

// Status returns the counts since the process started.
func Status() Report {
	return Report{active, reason, signing.count(), verifying.count(), decrypting.count(),
		generating.count(), int(nativeKeys.Load())}
}

type counter struct {
	taken, forwarded atomic.Uint64
}

func (c *counter) count() Count {
	return Count{c.taken.Load(), c.forwarded.Load()}
}

var (
	signing, verifying, decrypting, generating counter
	nativeKeys                                 atomic.Int64

	active, reason = decide(os.Getenv("RSAKIT_MODE"))
)

func decide(mode string) (active bool, reason string) {
	switch {
	case mode != "" && mode != "auto" && mode != "on" && mode != "off":
		return false, fmt.Sprintf("RSAKIT_MODE is %q, and not auto, on or off", mode)
	case mode == "off":
		return false, "the mode is off"
	case !haveLibrary:
		return false, "the program was built without cgo, or with BoringCrypto"
	case fipsEnabled():
		return false, "the program runs in FIPS 140 mode"
	case mode == "on":
		return true, "the mode is on"
	}
	class, faster := cpuClass()
	if faster {
		return true, "it is faster on this CPU (" + class + ")"
	}
	return false, "it is not known to be faster on this CPU (" + class + ")"
}
