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
	before, early, most := rsakit.Status().NativeKeys, 0, 0
	takes(t, work{sign: uint64(keys), verify: uint64(keys)}, func() {
		for i := 0; i < keys; i++ {
			private, public := wrap(key)
			signature := must(private.Sign(nil, digest, crypto.SHA256))
			agree(t, outcome{}, of(nil, public.VerifyPKCS1v15(crypto.SHA256, digest, signature)))
			if held := rsakit.Status().NativeKeys - before; held > most {
				most = held
			}
			if i == keys/4 {
				early = residentKiB()
			}
		}
	})
	late := residentKiB()
	fmt.Printf("%d keys: %d KiB after a quarter, %d after all; at most %d native at once\n",
		keys, early, late, most)
	// The resident size wanders by some megabytes, which only the long run's keys would dwarf.
	if most > 4000 || late-early > 32<<10 {
		t.Error("memory grew")
	}
	collectUntil(t, before)
}

func TestKeysAreFreedAmongLiveNeighbours(t *testing.T) {
	before := rsakit.Status().NativeKeys
	var neighbours []*int64
	for i := 0; i < 200; i++ {
		wrap(usualKey)
		neighbours = append(neighbours, new(int64))
	}
	collectUntil(t, before)
	runtime.KeepAlive(neighbours)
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
	collectUntil(t, 1100)
	runtime.KeepAlive(copies)
}

func collectUntil(t *testing.T, keys int) {
	t.Helper()
	for tries := 0; rsakit.Status().NativeKeys > keys; tries++ {
		if tries == 1000 {
			t.Fatal("the collector left", rsakit.Status().NativeKeys, "keys")
		}
		runtime.GC()
		time.Sleep(10 * time.Millisecond)
	}
}
