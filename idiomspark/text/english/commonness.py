"""How rare a word is, which says how likely it is to meet another by chance.

The lists are the 1,200 commonest content lemmas of the BNC Baby and the NOW sample, by rank.
"""

from functools import cache

from idiomspark.text.english import morphology
from idiomspark.text.english.wordclasses import is_content

_TOP_100 = """
    add area ask become bring business call case change child come company country day different
    end face family feel find first follow form give go good government group hand head help
    hold home house include interest keep know last lead life little live long look lot make man
    mean meet month move need new next number old open part pay people place play point problem
    provide put record report right run same say school second see seem service set show start
    state system take tell thing think time try turn use want way week win woman work world
    write year
"""
_TOP_500 = """
    able accept access accord account act action activity actually address age ago agree air
    allow answer appear approach arm attack attempt authority available bad bank base bear bed
    begin believe benefit best better big bit bite black body book boy break build buy car care
    carry catch cause cent centre century certain challenge chance charge choose city claim
    class clear close club comment common community complete concern condition consider content
    continue control cost couple course court cover create crime current cut data deal death
    decide decision demand describe design detail develop development die difference difficult
    director door draw drink drive drop drug due early eat economic education effect election
    else especially event evidence example exist expect experience explain eye fact fail fall
    far father feature field fight figure file film final finish fire focus food foot force
    former forward free friend front full fund further future game general girl goal great grow
    growth half happen hard haven health hear high history hit hope hospital hour however human
    hundred idea important increase individual industry information involve issue job join key
    kill kind land large late later law leader learn least leave left let letter level lie light
    likely limit line link list local longer lose love low main major manage mark market match
    material matter measure member million mind minute miss model moment money morning mother
    murder music name national news nice night note offer office officer official one operation
    opportunity order paper parent particular particularly party pass past patient performance
    period person personal phone pick picture plan plant player please police policy political
    position possible post pound power practice present price probably process produce product
    project property public question race raise range rate reach read real reason receive recent
    reduce region relate relationship release remain remember require research rest result
    return rise risk road role room round rule sale score season section seek self sell send
    sense sentence serve share shop short side sign similar single sit site situation size small
    social society solution son sort sound source space speak special species spend staff stage
    stand statement stay step stop story strong student study subject suggest support suppose
    sure surprise table talk tax team term test third thousand together top total town track
    trade train tree type understand unit user usually value view visit voice vote wait walk war
    watch water wear white whole wife wonder word worker wrong young
"""
_TOP_1200 = """
    ability accident accuse achieve actor addition additional admit adult advance advantage
    advertise affect afternoon agency agent agreement ahead aim allege alone alright alternative
    amount analysis animal announce annual anti anyway apparently appeal application apply
    appropriate argue argument arrest arrive art article aspect assault associate assume attend
    attention attitude attract audience author average avoid award aware baby bag balance ball
    band bar basic basis battle beat beautiful behaviour bid biggest bill billion bird block
    blood bloody blow blue board boat bottom box brand brother budget burn bus camp campaign
    cancer candidate capacity capital card career cash category cell central certainly chain
    chair chairman character check chief choice church circumstance civil clean clearly client
    clothe coach coffee cold colleague collect collection colour column commit committee compare
    competition complaint completely complex computer concept conduct conference confidence
    confirm connection consequence constant consumer contact contain context contract contrast
    contribute contribution conversation copy corner council count crash credit criminal crisis
    critical cross crowd cry culture cup currently customer dad daily damage dance dark date
    daughter dead dear debate debt decade decline deep defence define degree deliver demonstrate
    deny department depend desire determine device difficulty dinner direct direction directly
    discourse discover discuss discussion disease display distance distribution district
    division doctor document dog double doubt dream dress driver dry duty earlier earn easily
    easy economy edge effective effort element email emerge employ employee enable encourage
    energy engineer enjoy ensure enter entire environment environmental equal equation equipment
    escape essay establish estimate even eventually exactly examine excite executive exercise
    expand expensive expert express expression extend extent extra facility factor failure fair
    fan farm fashion fast favour fear fee female fill finally financial fine finger firm fish
    fit fix flat floor flower fly football foreign forest forget fruit fully function funny gain
    garden gas generally generate generation glass global gold grant greater green grind gun guy
    hair hall handle hang happy hardly heart heat heavy hell hide higher highly historical
    holiday horse host hot hotel huge husband identify ignore image imagine immediately impact
    importance improve incident income indeed independent index indicate influence injury
    instance instead institution intend international interview introduce invest investigate
    investigation investment investor invite judge jump kick kid kitchen knowledge lack lady
    language larger largest latest laugh launch lawyer leaf league leg legal length lift like
    listen load loss lower machine maintain majority male management manager map marriage marry
    mass matrix media medical memory mention message method middle mile military minister
    mistake mix modern monitor mouth movement movie mum nation natural nature nearly necessary
    net network newspaper normal north notice observe obtain obvious obviously occasion occur
    offence oil older online operate opinion option organisation organization original overall
    own owner pack page pain paint pair park partner pattern payment peace penalty percent
    perform photo physical piece plane plate plus politics polymer poor popular population
    positive possibility potential prepare presence president press pressure pretty prevent
    previous principle print prison private production professional profit program programme
    progress promise propose protect protest prove publish pull purpose push quality quarter
    quick quickly rain rape reader ready realise reality realize recall recently recognise red
    refer reference reflect reform refuse regard register relation relative relevant remove
    repeat replace reply represent request reserve resident resource respect respond response
    responsibility responsible reveal review ride ring river rock roll root row safe safety
    sample satisfy save scale scene schedule scheme science screen sea search seat sector
    security select senior separate series serious settle sex sexual shake shape shift ship
    shock shoot shot shoulder significant simple simply sing sister skill sleep slow smile smoke
    software somewhere song sorry south speaker specific speech speed spokesman sport spot
    spread square standard star stare station status steal stick stock store straight strategy
    street stress strike structure struggle stuff style success successful suddenly suffer suit
    summer supply surface survey survive suspect target task tea teach teacher technique
    technology telephone television temperature tend text thank theory therefore threat threaten
    throw thus tie title tool topic touch tour traditional traffic travel treat treatment trial
    trip trouble true trust truth union university update useful usual variety various vehicle
    version victim victory video village violence visitor volume wall warm warn wash waste wave
    weather weekend weight welcome wide wind window winner wish witness worry worse worth writer
    youth
"""
_BANDS = (_TOP_100, _TOP_500, _TOP_1200)
_RARITY = {word: rarity for rarity, band in enumerate(_BANDS) for word in band.split()}
RARE = len(_BANDS)


@cache
def rarity(word: str) -> int:
    """0 for function words and the commonest 100, then 1 and 2, and `RARE` beyond the lists."""
    if not is_content(word):
        return 0
    lemmas = (word, *morphology.lemmas(word, "noun"), *morphology.lemmas(word, "verb"))
    return min(_RARITY.get(lemma, RARE) for lemma in lemmas)
