C     Fixed form: labels, blanks, tabs, and what lies past column 72.
      SUBROUTINE PACKED(X, N, S)
      REAL X(N)
      T = 0
      DO10I=1,N ! fix-it: par vec
   10 T = T + X(I)
      S = T
      END
      SUBROUTINE CONT(X, Y, N)
      REAL X(N), Y(N)
      DO 20, I = 1, ! fix-it: par
C     A comment between the lines.
     &   N                                                              00000100
      FIRSTTEMPORARYVALUE = EXP(X(I))
      SECONDTEMPORARYVALUE = EXP(FIRSTTEMPORARYVALUE)
      THIRDTEMPORARYVALUE = EXP(SECONDTEMPORARYVALUE)
      IF (X(I)) 20, 15, 15
   15 Y(I) = THIRDTEMPORARYVALUE
   20 CONTINUE
      END
      SUBROUTINE TABS(X, N)
      REAL X(N)
	DO 30 I = 1, ! fix-it: par
	1 N
	X(I) = EXP(X(I))
30	CONTINUE
      END
      SUBROUTINE SHARED(A, N)
      REAL A(N, N)
      DO 40 J = 2, N
      IF (A(1, J) .LT. 0) GOTO40
      DO 40 I = 1, N
      A(I, J) = EXP(A(I, J - 1))
   40 CONTINUE
      END
      SUBROUTINE TARGET(X, N)
      REAL X(N)
      IF (N .GT. 9) GO TO 50
      X(1) = 0
   50 DO 60 I = 1, N ! asks: "label"
   60 X(I) = EXP(X(I))
      END
      SUBROUTINE STEPS(A, B, M)
      REAL A(1000, 1000), B(1000, 1000)
      DO 90 K = 1, 2
      DO 90 L = 1, M
      DO 70 J = 2, 999
      DO 70 I = 2, 999
   70 B(I, J) = A(I - 1, J) + A(I, J + 1)
      DO 90 J = 2, 999
      DO 90 I = 2, 999
   90 A(I, J) = B(I + 1, J) + B(I, J - 1)
      END
      SUBROUTINE BLOCKS(X, N)
      REAL X(N)
      COMMON /SUMS/ S, T
      DO I = 1, N ! fix-it: par
      T = EXP(X(I))
      S = S + T
      ENDDO
      END
