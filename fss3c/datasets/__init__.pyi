from .dishes import load_dishes as load_dishes
from .documents import load_documents as load_documents
from .planted import make_projected as make_projected
from .planted import make_views as make_views
from .printed import load_printed_scores as load_printed_scores
from .redundant import make_redundant as make_redundant
from .uci import load_ionosphere as load_ionosphere
from .uci import load_spambase as load_spambase
