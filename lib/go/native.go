//go:build cgo && !boringcrypto

package rsakit

// #cgo pkg-config: rsakit-c
// #include "native.h"
import "C"

import (
	"bytes"
	"crypto"
	"crypto/rsa"
	"errors"
	"math/big"
	"runtime"
	"unsafe"
)

const haveLibrary = true

func cpuClass() (name string, faster bool) {
	return C.GoString(C.rsakit_cpu_class()), C.rsakit_beats_java_and_go() != 0
}

// A finalizer frees the handle, so each method keeps its receiver alive until the call returns.
// The padding matters: Go packs objects under 16 bytes together, and finalizes none of them while
// a neighbour lives.
type (
	nativePrivate struct {
		handle *C.rsakit_private_key
		_      [8]byte
	}
	nativePublic struct {
		handle *C.rsakit_public_key
		_      [8]byte
	}
)

// About the C library's memory for a key in use, in lengths of its modulus.
const privateWeight, publicWeight = 256, 64

// newNativePrivate returns nil for a key that the C library refuses.
func newNativePrivate(numbers ...*big.Int) *nativePrivate {
	handle := newHandle(1, privateWeight, numbers)
	if handle == nil {
		return nil
	}
	key := &nativePrivate{handle: (*C.rsakit_private_key)(handle)}
	runtime.SetFinalizer(key, func(key *nativePrivate) {
		C.rsakit_private_key_free(key.handle)
		nativeKeys.Add(-1)
	})
	return key
}

func newNativePublic(numbers ...*big.Int) *nativePublic {
	handle := newHandle(0, publicWeight, numbers)
	if handle == nil {
		return nil
	}
	key := &nativePublic{handle: (*C.rsakit_public_key)(handle)}
	runtime.SetFinalizer(key, func(key *nativePublic) {
		C.rsakit_public_key_free(key.handle)
		nativeKeys.Add(-1)
	})
	return key
}

// newHandle passes every number at the length of the first, the modulus.
//
// The collector does not see the C library's memory, so dead keys could pile up between its runs.
// The buffer is therefore as large as the native key, and brings the next run that much closer.
func newHandle(private C.int, weight int, numbers []*big.Int) unsafe.Pointer {
	bits := numbers[0].BitLen()
	if bits > mostBits || len(numbers) > weight {
		return nil
	}
	size := (bits + 7) / 8
	packed := make([]byte, len(numbers)*size, weight*size)
	defer wipe(packed)
	for i, number := range numbers {
		if number == nil {
			continue
		}
		if number.Sign() < 0 || number.BitLen() > bits {
			return nil
		}
		number.FillBytes(packed[i*size : (i+1)*size])
	}
	handle := C.new_key(private, start(packed), C.size_t(size), C.size_t(len(numbers)))
	if handle != nil {
		nativeKeys.Add(1)
	}
	return handle
}

// generateNumbers returns the eight numbers of a new key, in the order of PKCS#1.
func generateNumbers(bits int) ([]*big.Int, error) {
	made := C.generate(C.size_t(bits))
	if made.code != C.RSAKIT_OK {
		return nil, failure(made, nil)
	}
	key := (*C.rsakit_private_key)(made.key)
	defer C.rsakit_private_key_free(key)
	buffer := make([]byte, (bits+7)/8)
	defer wipe(buffer)
	numbers := make([]*big.Int, C.RSAKIT_OTHER_PRIMES)
	for i := range numbers {
		result := C.number(key, C.size_t(i), start(buffer), length(buffer))
		if result.code != C.RSAKIT_OK {
			return nil, failure(result, nil)
		}
		numbers[i] = new(big.Int).SetBytes(buffer[:result.size])
	}
	return numbers, nil
}

func (k *nativePrivate) sign(s scheme, digest, salt []byte, size int) ([]byte, error) {
	defer runtime.KeepAlive(k)
	signature := make([]byte, size)
	result := C.sign(k.handle, s.padding(), start(digest), length(digest), start(salt),
		start(signature), length(signature))
	if result.code != C.RSAKIT_OK {
		return nil, failure(result, nil)
	}
	return signature, nil
}

func (k *nativePrivate) signBatch(s scheme, digests [][]byte, size int) ([][]byte, error) {
	defer runtime.KeepAlive(k)
	signatures := make([][]byte, 0, len(digests))
	for len(signatures) < len(digests) {
		part := digests[len(signatures):]
		if len(part) > C.longest_batch {
			part = part[:C.longest_batch]
		}
		blocks := make([]byte, len(part)*size)
		result := C.sign_batch(k.handle, s.padding(), start(bytes.Join(part, nil)),
			length(part[0]), C.size_t(len(part)), start(blocks), length(blocks))
		if result.code != C.RSAKIT_OK {
			return nil, failure(result, nil)
		}
		for ; len(blocks) > 0; blocks = blocks[size:] {
			signatures = append(signatures, blocks[:size:size])
		}
	}
	return signatures, nil
}

func (k *nativePrivate) decrypt(hash, mgf crypto.Hash, label, ciphertext []byte) ([]byte, error) {
	defer runtime.KeepAlive(k)
	message := make([]byte, len(ciphertext))
	result := C.decrypt(k.handle, C.int(hash), C.int(mgf), start(label), length(label),
		start(ciphertext), length(ciphertext), start(message))
	if result.code != C.RSAKIT_OK {
		return nil, failure(result, rsa.ErrDecryption)
	}
	return message[:result.size], nil
}

func (k *nativePublic) verify(s scheme, digest, signature []byte) error {
	defer runtime.KeepAlive(k)
	result := C.verify(k.handle, s.padding(), start(digest), length(digest),
		start(signature), length(signature))
	if result.code != C.RSAKIT_OK {
		return failure(result, rsa.ErrVerification)
	}
	return nil
}

func (s scheme) padding() C.padding {
	// As a size_t, anySalt is RSAKIT_DEFAULT_SALT.
	padding := C.padding{hash: C.int(s.hash), salt_length: C.size_t(s.saltLength)}
	if s.pss {
		padding.pss = 1
	}
	return padding
}

// failure is never nil. A rejection becomes the given error of crypto/rsa.
func failure(result C.outcome, rejection error) error {
	defer C.free(unsafe.Pointer(result.message))
	if result.code == C.RSAKIT_REJECTED && rejection != nil {
		return rejection
	}
	return errors.New("rsakit: " + C.GoString(result.message))
}

func start(data []byte) *C.uint8_t {
	if len(data) == 0 {
		return nil
	}
	return (*C.uint8_t)(&data[0])
}

func length(data []byte) C.size_t { return C.size_t(len(data)) }

func wipe(data []byte) {
	for i := range data {
		data[i] = 0
	}
}
