// The Go modules, through what they export. crypto/rsa is the oracle.
package tests

import (
	"bytes"
	"crypto"
	"crypto/rsa"
	"flag"
	"fmt"
	"math/big"
	"math/rand"
	"testing"

	"rsakit"
)

var long = flag.Bool("long", false, "try more sizes and keys")

func seeded(seed int) *rand.Rand { return rand.New(rand.NewSource(int64(seed))) }

func randomBytes(random *rand.Rand, count int) []byte {
	data := make([]byte, count)
	random.Read(data)
	return data
}

// seededKey owes nothing to rsakit, and is the same in every release of Go.
func seededKey(bits, primes, e int) *rsa.PrivateKey {
	random := seeded(bits*8 + primes)
	one, exponent, order := big.NewInt(1), big.NewInt(int64(e)), big.NewInt(1)
	key := &rsa.PrivateKey{PublicKey: rsa.PublicKey{N: big.NewInt(1), E: e}}
	for len(key.Primes) < primes {
		// Four leading ones make the lengths add up.
		rest := uint((bits+len(key.Primes))/primes - 4)
		prime := new(big.Int).Rand(random, new(big.Int).Lsh(one, rest))
		prime.Or(prime, new(big.Int).Lsh(big.NewInt(15), rest)).Or(prime, one)
		less := new(big.Int).Sub(prime, one)
		if new(big.Int).GCD(nil, nil, less, exponent).Cmp(one) == 0 && prime.ProbablyPrime(0) {
			key.Primes = append(key.Primes, prime)
			key.N.Mul(key.N, prime)
			order.Mul(order, less)
		}
	}
	key.D = new(big.Int).ModInverse(exponent, order)
	key.Precompute()
	return key
}

var usualKey = seededKey(2048, 2, 65537)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func wrap(key *rsa.PrivateKey) (*rsakit.PrivateKey, *rsakit.PublicKey) {
	return must(rsakit.NewPrivateKey(key)), must(rsakit.NewPublicKey(&key.PublicKey))
}

func digestOf(hash crypto.Hash, text string) []byte {
	hasher := hash.New()
	hasher.Write([]byte(text))
	return hasher.Sum(nil)
}

type outcome struct {
	data []byte
	err  error
}

func of(data []byte, err error) outcome { return outcome{data, err} }

// agree wants the same bytes and the same error: the very same, if crypto/rsa exports it.
func agree(t *testing.T, stock, ours outcome, what ...any) {
	t.Helper()
	same := bytes.Equal(stock.data, ours.data) && fmt.Sprint(stock.err) == fmt.Sprint(ours.err)
	for _, known := range []error{rsa.ErrVerification, rsa.ErrDecryption, rsa.ErrMessageTooLong} {
		same = same && (stock.err == known) == (ours.err == known)
	}
	if !same {
		t.Fatalf("%v: %x, %v; crypto/rsa gives %x, %v", what, ours.data, ours.err, stock.data, stock.err)
	}
}

// work is a number of operations that rsakit takes.
type work struct{ sign, verify, decrypt, generate uint64 }

// takes runs the job, and checks how much of it rsakit did.
func takes(t *testing.T, expected work, job func()) {
	t.Helper()
	before := rsakit.Status()
	job()
	after := rsakit.Status()
	if !after.Active {
		expected = work{}
	}
	actual := work{after.Sign.Taken - before.Sign.Taken, after.Verify.Taken - before.Verify.Taken,
		after.Decrypt.Taken - before.Decrypt.Taken, after.Generate.Taken - before.Generate.Taken}
	if actual != expected {
		t.Fatalf("rsakit took %+v, not %+v", actual, expected)
	}
}

// TestStatus lets the caller see that the mode was the one that it asked for.
func TestStatus(t *testing.T) {
	private, public := wrap(usualKey)
	digest := digestOf(crypto.SHA256, "hello")
	takes(t, work{sign: 1, verify: 1}, func() {
		signature := must(private.Sign(nil, digest, crypto.SHA256))
		agree(t, outcome{}, of(nil, public.VerifyPKCS1v15(crypto.SHA256, digest, signature)))
	})
	fmt.Println(rsakit.Status())
}
