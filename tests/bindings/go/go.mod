module rsakit/tests

go 1.19

require (
	github.com/golang-jwt/jwt/v5 v5.2.2
	rsakit v0.0.0
	rsakit/jwt v0.0.0
)

replace (
	rsakit => ../../../lib/go
	rsakit/jwt => ../../../lib/go/jwt
)
