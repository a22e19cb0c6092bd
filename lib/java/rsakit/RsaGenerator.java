package rsakit;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.InvalidAlgorithmParameterException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyPairGeneratorSpi;
import java.security.ProviderException;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.RSAKeyGenParameterSpec;
import java.security.spec.RSAPrivateCrtKeySpec;
import java.security.spec.RSAPublicKeySpec;
import java.util.Arrays;

/** Makes the JDK's own key objects from rsakit's primes. */
final class RsaGenerator extends KeyPairGeneratorSpi {
    private final KeyPairGenerator platform;
    /** Null if rsakit does not take the job. At first it is, since only the JDK knows its size. */
    private RSAKeyGenParameterSpec job;

    RsaGenerator(KeyPairGenerator platform) {
        this.platform = platform;
    }

    @Override
    public void initialize(int bits, SecureRandom random) {
        platform.initialize(bits, random);
        choose(new RSAKeyGenParameterSpec(bits, RSAKeyGenParameterSpec.F4), random);
    }

    @Override
    public void initialize(AlgorithmParameterSpec parameters, SecureRandom random)
            throws InvalidAlgorithmParameterException {
        platform.initialize(parameters, random);
        choose((RSAKeyGenParameterSpec) parameters, random);
    }

    private void choose(RSAKeyGenParameterSpec wanted, SecureRandom random) {
        boolean usual = RSAKeyGenParameterSpec.F4.equals(wanted.getPublicExponent());
        job = usual && isTheSystems(random) && Activation.get().active() ? wanted : null;
    }

    /** rsakit draws from the operating system, so any other source goes to the platform. */
    private static boolean isTheSystems(SecureRandom random) {
        return random == null
                || (random.getClass() == SecureRandom.class
                        && random.getProvider().getName().equals("SUN")
                        && random.getAlgorithm().startsWith("NativePRNG"));
    }

    @Override
    public KeyPair generateKeyPair() {
        if (job == null) {
            Operation.GENERATE.forwarded.increment();
            return platform.generateKeyPair();
        }
        Operation.GENERATE.taken.increment();
        long key = Native.generate(job.getKeysize());
        try {
            BigInteger n = number(key, 0);
            BigInteger e = number(key, 1);
            var factory = KeyFactory.getInstance(platform.getAlgorithm(), platform.getProvider());
            return new KeyPair(
                    factory.generatePublic(new RSAPublicKeySpec(n, e, job.getKeyParams())),
                    factory.generatePrivate(new RSAPrivateCrtKeySpec(n, e, number(key, 2),
                            number(key, 3), number(key, 4), number(key, 5), number(key, 6),
                            number(key, 7), job.getKeyParams())));
        } catch (GeneralSecurityException refused) {
            throw new ProviderException(refused);
        } finally {
            Native.freePrivateKey(key);
        }
    }

    private static BigInteger number(long key, int index) {
        byte[] bytes = Native.number(key, index);
        BigInteger number = new BigInteger(1, bytes);
        Arrays.fill(bytes, (byte) 0);
        return number;
    }
}
