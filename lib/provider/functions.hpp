// The functions that the module calls or offers. provider-base(7), provider-keymgmt(7) and their
// neighbours describe each under the name that follows OSSL_FUNC_.
#pragma once

#include "dispatch.hpp"

#define RSAKIT_FUNCTION(name, NAME) \
    using name = Function<OSSL_FUNC_##NAME, OSSL_FUNC_##name##_fn> /* NOLINT(*-parentheses) */

namespace rsakit::provider::fn {

RSAKIT_FUNCTION(core_get_params, CORE_GET_PARAMS);
RSAKIT_FUNCTION(core_new_error, CORE_NEW_ERROR);
RSAKIT_FUNCTION(core_set_error_debug, CORE_SET_ERROR_DEBUG);
RSAKIT_FUNCTION(core_vset_error, CORE_VSET_ERROR);
RSAKIT_FUNCTION(core_set_error_mark, CORE_SET_ERROR_MARK);
RSAKIT_FUNCTION(core_pop_error_to_mark, CORE_POP_ERROR_TO_MARK);
RSAKIT_FUNCTION(provider_register_child_cb, PROVIDER_REGISTER_CHILD_CB);
RSAKIT_FUNCTION(provider_deregister_child_cb, PROVIDER_DEREGISTER_CHILD_CB);
RSAKIT_FUNCTION(provider_name, PROVIDER_NAME);
RSAKIT_FUNCTION(provider_get0_provider_ctx, PROVIDER_GET0_PROVIDER_CTX);
RSAKIT_FUNCTION(provider_get0_dispatch, PROVIDER_GET0_DISPATCH);
RSAKIT_FUNCTION(provider_up_ref, PROVIDER_UP_REF);
RSAKIT_FUNCTION(provider_free, PROVIDER_FREE);

RSAKIT_FUNCTION(provider_teardown, PROVIDER_TEARDOWN);
RSAKIT_FUNCTION(provider_gettable_params, PROVIDER_GETTABLE_PARAMS);
RSAKIT_FUNCTION(provider_get_params, PROVIDER_GET_PARAMS);
RSAKIT_FUNCTION(provider_query_operation, PROVIDER_QUERY_OPERATION);
RSAKIT_FUNCTION(provider_unquery_operation, PROVIDER_UNQUERY_OPERATION);

RSAKIT_FUNCTION(encoder_newctx, ENCODER_NEWCTX);
RSAKIT_FUNCTION(encoder_freectx, ENCODER_FREECTX);
RSAKIT_FUNCTION(encoder_encode, ENCODER_ENCODE);

RSAKIT_FUNCTION(digest_newctx, DIGEST_NEWCTX);
RSAKIT_FUNCTION(digest_freectx, DIGEST_FREECTX);
RSAKIT_FUNCTION(digest_dupctx, DIGEST_DUPCTX);
RSAKIT_FUNCTION(digest_init, DIGEST_INIT);
RSAKIT_FUNCTION(digest_update, DIGEST_UPDATE);
RSAKIT_FUNCTION(digest_final, DIGEST_FINAL);
RSAKIT_FUNCTION(digest_set_ctx_params, DIGEST_SET_CTX_PARAMS);

RSAKIT_FUNCTION(keymgmt_new, KEYMGMT_NEW);
RSAKIT_FUNCTION(keymgmt_free, KEYMGMT_FREE);
RSAKIT_FUNCTION(keymgmt_dup, KEYMGMT_DUP);
RSAKIT_FUNCTION(keymgmt_has, KEYMGMT_HAS);
RSAKIT_FUNCTION(keymgmt_match, KEYMGMT_MATCH);
RSAKIT_FUNCTION(keymgmt_validate, KEYMGMT_VALIDATE);
RSAKIT_FUNCTION(keymgmt_get_params, KEYMGMT_GET_PARAMS);
RSAKIT_FUNCTION(keymgmt_gettable_params, KEYMGMT_GETTABLE_PARAMS);
RSAKIT_FUNCTION(keymgmt_import, KEYMGMT_IMPORT);
RSAKIT_FUNCTION(keymgmt_import_types, KEYMGMT_IMPORT_TYPES);
RSAKIT_FUNCTION(keymgmt_export, KEYMGMT_EXPORT);
RSAKIT_FUNCTION(keymgmt_export_types, KEYMGMT_EXPORT_TYPES);
RSAKIT_FUNCTION(keymgmt_query_operation_name, KEYMGMT_QUERY_OPERATION_NAME);
RSAKIT_FUNCTION(keymgmt_gen_init, KEYMGMT_GEN_INIT);
RSAKIT_FUNCTION(keymgmt_gen_set_params, KEYMGMT_GEN_SET_PARAMS);
RSAKIT_FUNCTION(keymgmt_gen_settable_params, KEYMGMT_GEN_SETTABLE_PARAMS);
RSAKIT_FUNCTION(keymgmt_gen, KEYMGMT_GEN);
RSAKIT_FUNCTION(keymgmt_gen_cleanup, KEYMGMT_GEN_CLEANUP);

RSAKIT_FUNCTION(signature_newctx, SIGNATURE_NEWCTX);
RSAKIT_FUNCTION(signature_freectx, SIGNATURE_FREECTX);
RSAKIT_FUNCTION(signature_dupctx, SIGNATURE_DUPCTX);
RSAKIT_FUNCTION(signature_sign_init, SIGNATURE_SIGN_INIT);
RSAKIT_FUNCTION(signature_sign, SIGNATURE_SIGN);
RSAKIT_FUNCTION(signature_verify_init, SIGNATURE_VERIFY_INIT);
RSAKIT_FUNCTION(signature_verify, SIGNATURE_VERIFY);
RSAKIT_FUNCTION(signature_verify_recover_init, SIGNATURE_VERIFY_RECOVER_INIT);
RSAKIT_FUNCTION(signature_verify_recover, SIGNATURE_VERIFY_RECOVER);
RSAKIT_FUNCTION(signature_digest_sign_init, SIGNATURE_DIGEST_SIGN_INIT);
RSAKIT_FUNCTION(signature_digest_sign_update, SIGNATURE_DIGEST_SIGN_UPDATE);
RSAKIT_FUNCTION(signature_digest_sign_final, SIGNATURE_DIGEST_SIGN_FINAL);
RSAKIT_FUNCTION(signature_digest_verify_init, SIGNATURE_DIGEST_VERIFY_INIT);
RSAKIT_FUNCTION(signature_digest_verify_update, SIGNATURE_DIGEST_VERIFY_UPDATE);
RSAKIT_FUNCTION(signature_digest_verify_final, SIGNATURE_DIGEST_VERIFY_FINAL);
RSAKIT_FUNCTION(signature_get_ctx_params, SIGNATURE_GET_CTX_PARAMS);
RSAKIT_FUNCTION(signature_gettable_ctx_params, SIGNATURE_GETTABLE_CTX_PARAMS);
RSAKIT_FUNCTION(signature_set_ctx_params, SIGNATURE_SET_CTX_PARAMS);
RSAKIT_FUNCTION(signature_settable_ctx_params, SIGNATURE_SETTABLE_CTX_PARAMS);
RSAKIT_FUNCTION(signature_get_ctx_md_params, SIGNATURE_GET_CTX_MD_PARAMS);
RSAKIT_FUNCTION(signature_gettable_ctx_md_params, SIGNATURE_GETTABLE_CTX_MD_PARAMS);
RSAKIT_FUNCTION(signature_set_ctx_md_params, SIGNATURE_SET_CTX_MD_PARAMS);
RSAKIT_FUNCTION(signature_settable_ctx_md_params, SIGNATURE_SETTABLE_CTX_MD_PARAMS);

RSAKIT_FUNCTION(asym_cipher_newctx, ASYM_CIPHER_NEWCTX);
RSAKIT_FUNCTION(asym_cipher_freectx, ASYM_CIPHER_FREECTX);
RSAKIT_FUNCTION(asym_cipher_dupctx, ASYM_CIPHER_DUPCTX);
RSAKIT_FUNCTION(asym_cipher_encrypt_init, ASYM_CIPHER_ENCRYPT_INIT);
RSAKIT_FUNCTION(asym_cipher_encrypt, ASYM_CIPHER_ENCRYPT);
RSAKIT_FUNCTION(asym_cipher_decrypt_init, ASYM_CIPHER_DECRYPT_INIT);
RSAKIT_FUNCTION(asym_cipher_decrypt, ASYM_CIPHER_DECRYPT);
RSAKIT_FUNCTION(asym_cipher_get_ctx_params, ASYM_CIPHER_GET_CTX_PARAMS);
RSAKIT_FUNCTION(asym_cipher_gettable_ctx_params, ASYM_CIPHER_GETTABLE_CTX_PARAMS);
RSAKIT_FUNCTION(asym_cipher_set_ctx_params, ASYM_CIPHER_SET_CTX_PARAMS);
RSAKIT_FUNCTION(asym_cipher_settable_ctx_params, ASYM_CIPHER_SETTABLE_CTX_PARAMS);

}  // namespace rsakit::provider::fn

#undef RSAKIT_FUNCTION
