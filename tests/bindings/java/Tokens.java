import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.crypto.RSASSAVerifier;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import java.nio.file.Files;
import java.nio.file.Path;

/** nimbus-jose-jwt, unchanged. Takes a JWK, and prints a token of each algorithm. */
final class Tokens {
    private Tokens() {}

    public static void main(String[] arguments) throws Exception {
        RSAKey key = RSAKey.parse(Files.readString(Path.of(arguments[0])));
        for (JWSAlgorithm algorithm : JWSAlgorithm.Family.RSA) {
            SignedJWT token = new SignedJWT(
                    new JWSHeader(algorithm), new JWTClaimsSet.Builder().subject("alice").build());
            token.sign(new RSASSASigner(key));
            String text = token.serialize();
            Support.check(SignedJWT.parse(text).verify(new RSASSAVerifier(key)), algorithm);
            String forged = text.replaceFirst("\\..*\\.", ".e30.");
            Support.check(!SignedJWT.parse(forged).verify(new RSASSAVerifier(key)), "a forgery");
            System.out.println(text);
        }
    }
}
