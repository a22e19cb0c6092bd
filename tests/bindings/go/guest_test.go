package tests

import (
	"bytes"
	"crypto"
	"crypto/rsa"
	"fmt"
	"os"
	"runtime"
	"sync"
	"testing"
	"time"

	rsakitjwt "rsakit/jwt"

	"rsakit"
)

func TestGoroutinesShareOneKey(t *testing.T) {
	const goroutines = 200
	private, public := wrap(usualKey)
	digest := digestOf(crypto.SHA256, "hello")
	expected := must(usualKey.Sign(nil, digest, crypto.SHA256))
	takes(t, work{sign: 2 * goroutines, verify: 3 * goroutines}, func() {
		var all sync.WaitGroup
		for i := 0; i < goroutines; i++ {
			all.Add(1)
			go func() {
				defer all.Done()
				if !bytes.Equal(must(private.Sign(nil, digest, crypto.SHA256)), expected) ||
					!bytes.Equal(must(rsakitjwt.RS256.Sign("hello", usualKey)), expected) ||
					public.VerifyPKCS1v15(crypto.SHA256, digest, expected) != nil ||
					public.VerifyPSS(crypto.SHA256, digest, expected, nil) != rsa.ErrVerification ||
					rsakitjwt.RS256.Verify("hello", expected, &usualKey.PublicKey) != nil {
					t.Error("a wrong result")
				}
			}()
		}
		all.Wait()
	})
}

func residentKiB() (pages int) {
	var size int
	must(fmt.Sscan(string(must(os.ReadFile("/proc/self/statm"))), &size, &pages))
	return pages * os.Getpagesize() / 1024
}

// Nothing here runs the collector until the memory has been measured.
func TestMemoryStaysFlat(t *testing.T) {
	keys, key := 4000, seededKey(1024, 2, 65537)
	if *long {
		keys, key = 100_000, usualKey
	}
	digest := digestOf(crypto.SHA256, "hello")
	before, early := rsakit.Status().NativeKeys, 0
	takes(t, work{sign: uint64(keys), verify: uint64(keys)}, func() {
		for i := 0; i < keys; i++ {
			private, public := wrap(key)
			signature := must(private.Sign(nil, digest, crypto.SHA256))
			agree(t, outcome{}, of(nil, public.VerifyPKCS1v15(crypto.SHA256, digest, signature)))
			if i <= keys/4 && i%100 == 0 && residentKiB() > early {
				early = residentKiB()
			}
		}
	})
	late := residentKiB()
	fmt.Printf("%d keys: %d KiB after a quarter, %d after all\n", keys, early, late)
	// Keeping the other three quarters would take several times this.
	if late-early > 12<<10+keys/10 {
		t.Error("memory grew")
	}
	for tries := 0; rsakit.Status().NativeKeys > before; tries++ {
		if tries == 1000 {
			t.Fatal("the collector left", rsakit.Status().NativeKeys, "keys")
		}
		runtime.GC()
		time.Sleep(10 * time.Millisecond)
	}
}

func TestTokenKeysAreBoundedAndFollowChanges(t *testing.T) {
	other := seededKey(1024, 2, 65537)
	signature := must(rsakitjwt.RS256.Sign("hello", other))
	key := other.PublicKey
	agree(t, outcome{}, of(nil, rsakitjwt.RS256.Verify("hello", signature, &key)))
	key = usualKey.PublicKey
	agree(t, of(nil, rsa.ErrVerification), of(nil, rsakitjwt.RS256.Verify("hello", signature, &key)))

	copies := make([]rsa.PublicKey, 5000)
	for i := range copies {
		copies[i] = other.PublicKey
		agree(t, outcome{}, of(nil, rsakitjwt.RS256.Verify("hello", signature, &copies[i])))
	}
	for tries := 0; rsakit.Status().NativeKeys > 1100; tries++ {
		if tries == 1000 {
			t.Fatal("the cache holds", rsakit.Status().NativeKeys, "keys")
		}
		runtime.GC()
		time.Sleep(10 * time.Millisecond)
	}
	runtime.KeepAlive(copies)
}
