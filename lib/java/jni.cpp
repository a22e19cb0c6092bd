// The native methods of rsakit.Native, on the C library. Arrays are copied, never pinned, so the
// collector does not wait for an operation.
#include <jni.h>
#include <rsakit/rsakit.h>

#include <array>
#include <memory>
#include <new>

#include <rsakit/key_data.hpp>

namespace {

/// A digest, salt, signature or number. None is longer than the largest modulus.
class Block {
public:
    Block() = default;
    /// An array that is too long comes out empty, which no operation accepts.
    Block(JNIEnv* env, jbyteArray array) {
        const jsize length = env->GetArrayLength(array);
        size = static_cast<size_t>(length) <= sizeof data ? static_cast<size_t>(length) : 0;
        env->GetByteArrayRegion(array, 0, static_cast<jsize>(size), reinterpret_cast<jbyte*>(data));
    }

    /// Null, with an exception pending, if Java's memory ran out.
    jbyteArray to_java(JNIEnv* env) const {
        const auto length = static_cast<jsize>(size);
        jbyteArray array = env->NewByteArray(length);
        if (array != nullptr)
            env->SetByteArrayRegion(array, 0, length, reinterpret_cast<const jbyte*>(data));
        return array;
    }

    uint8_t data[rsakit::max_modulus_bits / 8];
    size_t size = sizeof data;
};

/// In the order of rsakit.Scheme.Hash.
constexpr std::array<const char*, 5> hashes = {"sha1", "sha224", "sha256", "sha384", "sha512"};

using Scheme = std::unique_ptr<rsakit_scheme, decltype(&rsakit_scheme_free)>;

/// PKCS#1 v1.5 if `mgf1_hash` is negative. Null if memory ran out.
Scheme scheme_of(jint hash, jint mgf1_hash, jint salt_length) {
    const auto name = [](jint index) { return hashes[static_cast<size_t>(index)]; };
    rsakit_scheme* scheme = nullptr;
    if (mgf1_hash < 0) {
        rsakit_scheme_pkcs1(name(hash), &scheme);
    } else {
        rsakit_scheme_pss(name(hash), name(mgf1_hash), static_cast<size_t>(salt_length), &scheme);
    }
    return {scheme, rsakit_scheme_free};
}

template <class Key>
Key* key_at(jlong handle) {
    return reinterpret_cast<Key*>(handle);  // NOLINT(performance-no-int-to-ptr): Java holds it
}

/// The handle, or 0 if the key is refused.
template <class Key, class Make>
jlong key_from(JNIEnv* env, jobjectArray numbers, Make make) try {
    const jsize count = env->GetArrayLength(numbers);
    std::vector<rsakit::SecretBytes> copies(static_cast<size_t>(count));
    std::vector<rsakit_bytes> list;
    for (rsakit::SecretBytes& copy : copies) {
        auto* number = static_cast<jbyteArray>(
            env->GetObjectArrayElement(numbers, static_cast<jsize>(list.size())));
        if (env->ExceptionCheck()) return 0;
        const jsize length = env->GetArrayLength(number);
        copy.resize(static_cast<size_t>(length));
        env->GetByteArrayRegion(number, 0, length, reinterpret_cast<jbyte*>(copy.data()));
        if (env->ExceptionCheck()) return 0;
        env->DeleteLocalRef(number);
        list.push_back({copy.data(), copy.size()});
    }
    Key* key = nullptr;
    make(list.data(), list.size(), nullptr, &key);
    return reinterpret_cast<jlong>(key);
} catch (const std::bad_alloc&) {
    return 0;
}

/// The message is fetched here, since a virtual thread may have moved by the next call.
std::nullptr_t throw_last_error(JNIEnv* env, const char* exception) {
    if (jclass type = env->FindClass(exception)) env->ThrowNew(type, rsakit_last_error());
    return nullptr;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): JNI fixes these names.
extern "C" {

JNIEXPORT jstring Java_rsakit_Native_cpuClass(JNIEnv* env, jclass /*type*/) {
    return env->NewStringUTF(rsakit_cpu_class());
}

JNIEXPORT jboolean Java_rsakit_Native_beatsJava(JNIEnv* /*env*/, jclass /*type*/) {
    return rsakit_beats_java_and_go() != 0 ? JNI_TRUE : JNI_FALSE;
}

JNIEXPORT jlong Java_rsakit_Native_newPrivateKey(JNIEnv* env, jclass /*type*/,
                                                 jobjectArray numbers) {
    return key_from<rsakit_private_key>(env, numbers, rsakit_private_key_from_numbers);
}

JNIEXPORT jlong Java_rsakit_Native_newPublicKey(JNIEnv* env, jclass /*type*/,
                                                jobjectArray numbers) {
    return key_from<rsakit_public_key>(env, numbers, rsakit_public_key_from_numbers);
}

JNIEXPORT void Java_rsakit_Native_freePrivateKey(JNIEnv* /*env*/, jclass /*type*/, jlong key) {
    rsakit_private_key_free(key_at<rsakit_private_key>(key));
}

JNIEXPORT void Java_rsakit_Native_freePublicKey(JNIEnv* /*env*/, jclass /*type*/, jlong key) {
    rsakit_public_key_free(key_at<rsakit_public_key>(key));
}

JNIEXPORT jlong Java_rsakit_Native_generate(JNIEnv* env, jclass /*type*/, jint bits) {
    rsakit_private_key* key = nullptr;
    if (rsakit_private_key_generate(static_cast<size_t>(bits), 2, nullptr, &key) != RSAKIT_OK)
        throw_last_error(env, "java/security/ProviderException");
    return reinterpret_cast<jlong>(key);
}

JNIEXPORT jbyteArray Java_rsakit_Native_number(JNIEnv* env, jclass /*type*/, jlong key,
                                               jint index) {
    Block number;
    if (rsakit_private_key_number(key_at<rsakit_private_key>(key), static_cast<size_t>(index),
                                  number.data, &number.size) != RSAKIT_OK)
        return throw_last_error(env, "java/security/ProviderException");
    jbyteArray copy = number.to_java(env);
    rsakit::wipe(number.data, number.size);
    return copy;
}

JNIEXPORT jbyteArray Java_rsakit_Native_sign(JNIEnv* env, jclass /*type*/, jlong key, jint hash,
                                             jint mgf1_hash, jint salt_length, jbyteArray digest,
                                             jbyteArray salt) {
    constexpr const char* failure = "java/security/SignatureException";
    const Scheme scheme = scheme_of(hash, mgf1_hash, salt_length);
    if (!scheme) return throw_last_error(env, failure);
    const auto* signer = key_at<rsakit_private_key>(key);
    const Block hashed(env, digest);
    if (env->ExceptionCheck()) return nullptr;

    Block signature;
    int code = RSAKIT_OK;
    if (salt == nullptr) {
        code = rsakit_sign_digest(signer, scheme.get(), hashed.data, hashed.size, signature.data,
                                  &signature.size);
    } else {
        const Block given(env, salt);
        if (env->ExceptionCheck()) return nullptr;
        code =
            rsakit_sign_digest_with_salt(signer, scheme.get(), hashed.data, hashed.size, given.data,
                                         given.size, signature.data, &signature.size);
    }
    return code == RSAKIT_OK ? signature.to_java(env) : throw_last_error(env, failure);
}

JNIEXPORT jboolean Java_rsakit_Native_verify(JNIEnv* env, jclass /*type*/, jlong key, jint hash,
                                             jint mgf1_hash, jint salt_length, jbyteArray digest,
                                             jbyteArray signature) {
    const Scheme scheme = scheme_of(hash, mgf1_hash, salt_length);
    const Block hashed(env, digest);
    if (!scheme || env->ExceptionCheck()) return JNI_FALSE;
    const Block block(env, signature);
    const int code = rsakit_verify_digest(key_at<rsakit_public_key>(key), scheme.get(), hashed.data,
                                          hashed.size, block.data, block.size);
    return code == RSAKIT_OK ? JNI_TRUE : JNI_FALSE;
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
