import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.interfaces.RSAMultiPrimePrivateCrtKey;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.PSSParameterSpec;
import java.security.spec.RSAOtherPrimeInfo;
import java.security.spec.RSAPrivateCrtKeySpec;
import java.security.spec.RSAPublicKeySpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;

/** Assertions, and seeded keys that owe nothing to rsakit. */
final class Support {
    static final String STOCK = "SunRsaSign";
    static final byte[] HELLO = {'h', 'e', 'l', 'l', 'o'};

    private Support() {}

    static void check(boolean holds, Object what) {
        if (!holds) throw new AssertionError(what);
    }

    static void same(Object expected, Object actual, Object what) {
        check(Objects.equals(expected, actual), what + ": " + actual + ", not " + expected);
    }

    static SecureRandom seeded(long seed) throws GeneralSecurityException {
        SecureRandom random = SecureRandom.getInstance("SHA1PRNG");
        random.setSeed(seed + 1);
        return random;
    }

    static PSSParameterSpec pss(String hash, String mgf1Hash, int salt) {
        return new PSSParameterSpec(hash, "MGF1", new MGF1ParameterSpec(mgf1Hash), salt, 1);
    }

    static byte[] sign(Signature signature, PrivateKey key) throws GeneralSecurityException {
        signature.initSign(key);
        signature.update(HELLO);
        return signature.sign();
    }

    static boolean verify(Signature signature, PublicKey key, byte[] signed)
            throws GeneralSecurityException {
        signature.initVerify(key);
        signature.update(HELLO);
        return signature.verify(signed);
    }

    record Numbers(BigInteger n, BigInteger e, BigInteger d, List<BigInteger> primes) {
        static Numbers seeded(int bits, int count, long exponent) {
            Random random = new Random(bits * 8L + count);
            BigInteger e = BigInteger.valueOf(exponent);
            List<BigInteger> primes = new ArrayList<>();
            BigInteger n = BigInteger.ONE;
            BigInteger order = BigInteger.ONE;
            while (primes.size() < count) {
                // Four leading ones make the lengths add up.
                int length = (bits + primes.size()) / count;
                BigInteger prime = new BigInteger(length, random)
                        .or(BigInteger.valueOf(15).shiftLeft(length - 4)).nextProbablePrime();
                BigInteger less = prime.subtract(BigInteger.ONE);
                if (!less.gcd(e).equals(BigInteger.ONE)) continue;
                primes.add(prime);
                n = n.multiply(prime);
                order = order.multiply(less);
            }
            same(bits, n.bitLength(), "bits");
            return new Numbers(n, e, e.modInverse(order), primes);
        }

        BigInteger exponent(int index) {
            return d.mod(primes.get(index).subtract(BigInteger.ONE));
        }

        RSAPrivateCrtKeySpec spec(AlgorithmParameterSpec limits) {
            BigInteger p = primes.get(0);
            BigInteger q = primes.get(1);
            return new RSAPrivateCrtKeySpec(
                    n, e, d, p, q, exponent(0), exponent(1), q.modInverse(p), limits);
        }

        KeyPair pair() throws GeneralSecurityException {
            return pair("RSA", null);
        }

        KeyPair pair(String type, AlgorithmParameterSpec limits) throws GeneralSecurityException {
            KeyFactory factory = KeyFactory.getInstance(type, STOCK);
            return new KeyPair(factory.generatePublic(new RSAPublicKeySpec(n, e, limits)),
                    primes.size() == 2 ? factory.generatePrivate(spec(limits))
                                       : new MultiPrimeKey(this, spec(null)));
        }
    }

    /** The JDK has this interface, but no class for it. */
    record MultiPrimeKey(Numbers all, RSAPrivateCrtKeySpec two)
            implements RSAMultiPrimePrivateCrtKey {
        @Override public String getAlgorithm() { return "RSA"; }
        @Override public String getFormat() { return null; }
        @Override public byte[] getEncoded() { return null; }
        @Override public BigInteger getModulus() { return all.n; }
        @Override public BigInteger getPublicExponent() { return all.e; }
        @Override public BigInteger getPrivateExponent() { return all.d; }
        @Override public BigInteger getPrimeP() { return two.getPrimeP(); }
        @Override public BigInteger getPrimeQ() { return two.getPrimeQ(); }
        @Override public BigInteger getPrimeExponentP() { return two.getPrimeExponentP(); }
        @Override public BigInteger getPrimeExponentQ() { return two.getPrimeExponentQ(); }
        @Override public BigInteger getCrtCoefficient() { return two.getCrtCoefficient(); }

        @Override
        public RSAOtherPrimeInfo[] getOtherPrimeInfo() {
            RSAOtherPrimeInfo[] others = new RSAOtherPrimeInfo[all.primes.size() - 2];
            BigInteger product = getPrimeP().multiply(getPrimeQ());
            for (int i = 0; i < others.length; ++i) {
                BigInteger r = all.primes.get(i + 2);
                others[i] = new RSAOtherPrimeInfo(r, all.exponent(i + 2), product.modInverse(r));
                product = product.multiply(r);
            }
            return others;
        }
    }
}
