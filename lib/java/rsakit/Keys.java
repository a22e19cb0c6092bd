package rsakit;

import java.math.BigInteger;
import java.security.interfaces.RSAMultiPrimePrivateCrtKey;
import java.security.interfaces.RSAPrivateCrtKey;
import java.security.interfaces.RSAPrivateKey;
import java.security.interfaces.RSAPublicKey;
import java.security.spec.RSAOtherPrimeInfo;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.ToLongFunction;

/** Native copies of Java's keys. Strangers' public keys never push out one's own private keys. */
final class Keys {
    private static final int CAPACITY = Math.max(1, Integer.getInteger("rsakit.cache", 1024));

    static final KeyCache<RSAPrivateKey> PRIVATE = new KeyCache<>(
            CAPACITY, key -> copy(numbersOf(key), Native::newPrivateKey), Native::freePrivateKey);
    static final KeyCache<RSAPublicKey> PUBLIC = new KeyCache<>(
            CAPACITY, key -> copy(numbersOf(key), Native::newPublicKey), Native::freePublicKey);

    private Keys() {}

    private static List<BigInteger> numbersOf(RSAPublicKey key) {
        return Arrays.asList(key.getModulus(), key.getPublicExponent());
    }

    /** None for a key of n and d alone: without e, rsakit could not check its results. */
    private static List<BigInteger> numbersOf(RSAPrivateKey key) {
        List<BigInteger> numbers = new ArrayList<>();
        if (key instanceof RSAMultiPrimePrivateCrtKey crt) {
            Collections.addAll(numbers, crt.getModulus(), crt.getPublicExponent(),
                    crt.getPrivateExponent(), crt.getPrimeP(), crt.getPrimeQ(),
                    crt.getPrimeExponentP(), crt.getPrimeExponentQ(), crt.getCrtCoefficient());
            RSAOtherPrimeInfo[] others = crt.getOtherPrimeInfo();
            for (RSAOtherPrimeInfo other : others != null ? others : new RSAOtherPrimeInfo[0]) {
                Collections.addAll(
                        numbers, other.getPrime(), other.getExponent(), other.getCrtCoefficient());
            }
        } else if (key instanceof RSAPrivateCrtKey crt) {
            Collections.addAll(numbers, crt.getModulus(), crt.getPublicExponent(),
                    crt.getPrivateExponent(), crt.getPrimeP(), crt.getPrimeQ(),
                    crt.getPrimeExponentP(), crt.getPrimeExponentQ(), crt.getCrtCoefficient());
        }
        return numbers;
    }

    /** The handle, or 0 if rsakit does not take these numbers. */
    private static long copy(List<BigInteger> numbers, ToLongFunction<byte[][]> make) {
        for (BigInteger number : numbers) {
            if (number == null || number.signum() <= 0) return 0;
        }
        byte[][] encoded = new byte[numbers.size()][];
        Arrays.setAll(encoded, i -> numbers.get(i).toByteArray());
        try {
            return make.applyAsLong(encoded);
        } finally {
            for (byte[] number : encoded) Arrays.fill(number, (byte) 0);
        }
    }
}
