// Moving the entries of a set between its members and the rest.
#pragma once

#include <rsakit/key_set.hpp>

namespace rsakit::keys {

/// Applies the rules that KeySet::load describes.
void sort_out_as_loaded(KeySet& set, KeyPart part);
/// Takes out the members that another entry revokes.
void revoke(KeySet& set);
bool is_unread_revocation(const ExcludedKey& entry) noexcept;
/// Bars each form that has no room for restrictions from what the same key's JWKs all rule out.
void share_restrictions(KeySet& set);
/// Whether a member's restrictions, or those that it shares, rule the operation out.
bool is_restricted(const StoredKey& key, Operation operation);
/// Sets `left_out`.
void word_left_out(KeySet& set);

/// Throws the key error that best says why there is no member, if there is none.
void require_member(const KeySet& set);
/// A key error that starts with the name of the set's file, if it has only one.
[[noreturn]] void refuse_set(const KeySet& set, const std::string& reason);

}  // namespace rsakit::keys
