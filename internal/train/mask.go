package train

import (
	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/random"
)

// RoleMask says what a training row does with the cells of each role.
type RoleMask struct {
	// Target is the role whose cells may be hidden and scored.
	Target encoded.Role
	// OthersVisible says that the cells of other roles are inputs. If not, only context is.
	OthersVisible bool
}

// Shows reports whether the cells of a role other than the target are inputs.
func (m RoleMask) Shows(role encoded.Role) bool { return m.OthersVisible || role == encoded.Context }

// DrawRoleMask chooses one of the three ways in which a model is sampled. Generation draws
// the gap flags alone, and then the values given the flags. Imputation sees no flags.
func DrawRoleMask(hasFlags bool, stream *random.Stream) RoleMask {
	const flagsAloneShare, givenFlagsShare = 0.15, 0.4
	if !hasFlags {
		return RoleMask{Target: encoded.Value}
	}
	u := stream.Float64()
	if u < flagsAloneShare {
		return RoleMask{Target: encoded.GapFlag}
	}
	return RoleMask{Target: encoded.Value, OthersVisible: u < flagsAloneShare+givenFlagsShare}
}
